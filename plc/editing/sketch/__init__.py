"""What the editor shows of a draft, which is usually broken: its boxes, pins and problems, and what may be added."""
