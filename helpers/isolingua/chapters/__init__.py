"""What only notebooks use: settings, the chapter, and the studies behind the claims."""
