"""The blackjack table for the SCADA FUXA. `python -m plc.bundled.blackjack.fuxa --help` tells how to load it."""
