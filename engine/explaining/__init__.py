"""Why a split scores as it does, in sums and in words."""
