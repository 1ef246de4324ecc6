"""A folder of Parquet files as one table, the way Spark, Ray and DuckDB write it."""

from contextlib import suppress
from io import BytesIO
from pathlib import Path

from htmlparse_spiders.errors import failing_to
from htmlparse_spiders.inputs.lists import ListFile
from htmlparse_spiders.inputs.saved import files_under
from htmlparse_spiders.support.extras import require_extra


def table_parts(folder: str, url_column: str | None) -> list[ListFile]:
    """A part under `lang=de/` has the column `lang`, which its file leaves out."""
    paths = [path for path in map(Path, files_under(folder, bool)) if _is_part(path, folder)]
    if not paths:
        return []
    require_extra("parquet", "pyarrow")
    import pyarrow as pa
    import pyarrow.dataset as ds

    with failing_to(f"read {folder}", pa.ArrowException):
        table = ds.dataset(
            [str(path) for path in paths],
            format="parquet",
            partitioning="hive",
            partition_base_dir=str(Path(folder)),
        )
        keys = [ds.get_partition_keys(part.partition_expression) for part in table.get_fragments()]
    return [
        ListFile(str(path), url_column, str(path.relative_to(folder)), columns)
        for path, columns in zip(paths, keys, strict=True)
    ]


def _is_part(path: Path, folder: str) -> bool:
    """`_temporary/` and `_delta_log/` hold a writer's own files. Hive's parts have no ending."""
    names = path.relative_to(folder).parts
    if any(name.startswith(("_", ".")) and "=" not in name for name in names):
        return False
    if path.suffix.lower() == ".parquet":
        return True
    with suppress(OSError), path.open("rb") if path.is_file() else BytesIO() as file:
        return file.read(4) == b"PAR1"
    return False
