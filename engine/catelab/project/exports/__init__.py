"""What an analyst hands over. Each writer picks its format by the path's suffix and returns notes for the user."""

from catelab.project.exports.coded import write_coded
from catelab.project.exports.files import Download, as_download, file_name
from catelab.project.exports.lists import write_kappa_table, write_terms
from catelab.project.exports.profile_tables import write_profiles
from catelab.project.exports.report import write_model_report, write_study_report
from catelab.project.exports.share_tables import write_shares
from catelab.project.exports.vectors import (
    write_category_vectors,
    write_document_vectors,
    write_projector,
    write_word_vectors,
)

__all__ = [
    "Download",
    "as_download",
    "file_name",
    "write_category_vectors",
    "write_coded",
    "write_document_vectors",
    "write_kappa_table",
    "write_model_report",
    "write_profiles",
    "write_projector",
    "write_shares",
    "write_study_report",
    "write_terms",
    "write_word_vectors",
]
