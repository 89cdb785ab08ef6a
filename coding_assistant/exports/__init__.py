"""Final codes and feedback, in the forms that other systems read."""
