"""What a store follows, and the passes over the services that keep its bronze current."""
