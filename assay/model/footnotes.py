"""What the notes to the statements say."""
