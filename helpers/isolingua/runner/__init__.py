"""Running chapters: settings, profiles, their data, execution, results and the site."""
