"""The item pipelines. Each passes any item that is not ours through untouched."""
