"""The chapters' settings and data, and running, sweeping and building them."""
