"""A program in the forms that people and other tools read: diagrams, tag lists and exports."""
