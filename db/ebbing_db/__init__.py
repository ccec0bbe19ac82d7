"""What Ebbing stores: tables, migrations, queries and files."""
