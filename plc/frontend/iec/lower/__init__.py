"""From the typed tree to the IR. The program has been checked, so only its size can still be refused here."""
