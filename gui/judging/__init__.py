"""The panels and dialogs that judge a tree and put it to work."""
