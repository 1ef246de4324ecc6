"""The components that the add-ons add, wherever a project has not placed the same ones."""

from htmlparse_spiders.fetching.guard import GUARDED_HANDLER
from htmlparse_spiders.output.feed_options import JSON_LINES

Components = dict[str, dict[str, object]]

GUARD: Components = {
    "DOWNLOAD_HANDLERS": dict.fromkeys(("http", "https"), GUARDED_HANDLER),
    "DOWNLOADER_MIDDLEWARES": {
        "htmlparse_spiders.fetching.guard.AddressGuardMiddleware": 40,
        "htmlparse_spiders.fetching.login_middleware.LoginMiddleware": 45,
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
