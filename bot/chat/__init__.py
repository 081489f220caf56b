"""One conversation for every platform: commands, buttons, screens, the outbox and translations."""
