"""From the syntax tree to the typed tree. `passes` lists the steps. No code is made here."""
