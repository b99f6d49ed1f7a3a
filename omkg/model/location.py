"""How a caller says which store is meant."""

import os

# A store's folder, or an `omkg.Store`. None stands for $OMKG_STORE, or else ./omkg-store.
StoreLike = str | os.PathLike[str] | None
