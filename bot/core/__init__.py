"""What every feature stands on: transactions, events, jobs, uptime, child processes, and sharing among processes."""
