"""What is shown: values in, text and pictures out."""
