"""Running the course for a class: starting it, presenting it, publishing it, and homework."""
