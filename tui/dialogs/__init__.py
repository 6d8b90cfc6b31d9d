"""A ModalScreen for each dialog."""
