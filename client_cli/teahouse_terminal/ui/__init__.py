"""What is drawn on the terminal, and the line that is typed on."""
