"""The look, and the small widgets that every part of the window uses."""
