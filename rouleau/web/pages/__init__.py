"""The routes of the web app, a file for each part of it."""
