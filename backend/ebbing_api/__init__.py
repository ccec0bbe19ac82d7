"""The REST service: routes, the services behind them, and the reconciler."""
