"""What people make with Assay: theses and reports."""

from fastapi import APIRouter

from assay.web.pages.work import reports, theses

router = APIRouter()
router.include_router(theses.router)
router.include_router(reports.router)
