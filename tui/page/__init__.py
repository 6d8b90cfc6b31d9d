"""What the app sends to a browser's page, beside the terminal's frames: buttons, a field and the chat."""
