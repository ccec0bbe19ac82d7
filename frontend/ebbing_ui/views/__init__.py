"""One script for each page. Views only arrange widgets and figures."""
