"""What the add-ons set, wherever a project has not set the same thing."""

from htmlparse_spiders.fetching.guard import GUARDED_HANDLER
from htmlparse_spiders.output.feed_options import JSON_LINES

Components = dict[str, dict[str, object]]

LIMITS = {
    "DOWNLOAD_TIMEOUT": 8,
    "DOWNLOAD_MAXSIZE": 3 * 1024 * 1024,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    # Proxy variables in the environment would take every request past the address guard.
    "HTTPPROXY_ENABLED": False,
}

OWN_SETTINGS = {
    "HTMLPARSE_ALLOW_NETWORKS": (),
    "HTMLPARSE_PROXY": None,
    "HTMLPARSE_MAX_RETRY_AFTER": 120,
    "HTMLPARSE_MAX_CRAWL_DELAY": 30,
    "HTMLPARSE_OUTPUT_DIR": None,
    "HTMLPARSE_FRONT_MATTER": False,
    "HTMLPARSE_WARC": None,
    "HTMLPARSE_SUMMARY": None,
    "HTMLPARSE_RULES": None,
    "HTMLPARSE_CONTENT_LOADER": None,
    "HTMLPARSE_METADATA_LOADER": None,
    "HTMLPARSE_AVOID_TRAPS": True,
    "HTMLPARSE_WORKERS": 0,
    "HTMLPARSE_SPARE_WORKERS": 0,
    "HTMLPARSE_EXTRACTION_TIMEOUT": 30,
    "HTMLPARSE_WORKER_MEMORY": 4 * 1024**3,
    "HTMLPARSE_QUEUE_LEASE": 30,
    "HTMLPARSE_BROWSER": None,
    "HTMLPARSE_RENDER_TIMEOUT": 20,
    "HTMLPARSE_RENDER_MAXSIZE": 30 * 1024 * 1024,
    "HTMLPARSE_RENDER_PAGES": 4,
    "HTMLPARSE_MAX_CALLS": 256,
    "HTMLPARSE_JOB_SECONDS": 24 * 3600,
}

GUARD: Components = {
    "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), GUARDED_HANDLER),
    "DOWNLOADER_MIDDLEWARES": {
        "htmlparse_spiders.fetching.guard.AddressGuardMiddleware": 40,
        "htmlparse_spiders.fetching.time_limit.TimeLimitMiddleware": 560,
        "htmlparse_spiders.fetching.size_limit.SizeLimitMiddleware": 590,
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    },
}

EXTRACTION: Components = {
    "ITEM_PIPELINES": {
        "htmlparse_spiders.pipelines.extraction.ExtractionPipeline": 100,
        "htmlparse_spiders.pipelines.text.TextPipeline": 500,
        "htmlparse_spiders.pipelines.documents.DocumentsPipeline": 700,
        "htmlparse_spiders.pipelines.files.OutputDirPipeline": 900,
    },
    "FEED_EXPORTERS": {
        **dict.fromkeys(
            JSON_LINES,
            "htmlparse_spiders.output.exporters.JsonLinesExporter",
        ),
        "json": "htmlparse_spiders.output.exporters.JsonExporter",
        "csv": "htmlparse_spiders.output.exporters.CsvExporter",
        "parquet": "htmlparse_spiders.output.parquet.ParquetExporter",
        "xml": "htmlparse_spiders.output.xml_records.XmlExporter",
    },
}
