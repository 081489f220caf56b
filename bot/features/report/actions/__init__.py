"""Making a report, answering it, and recording the result that it becomes."""
