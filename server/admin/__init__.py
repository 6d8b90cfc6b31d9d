"""The host's controls: `mia admin` sends one line of JSON to `admin.sock`, and gets one back."""
