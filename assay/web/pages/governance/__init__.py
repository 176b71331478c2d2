"""Whether the data is fit to use, and what awaits a person."""

from fastapi import APIRouter

from assay.web.pages.governance import health, queue

router = APIRouter()
router.include_router(health.router)
router.include_router(queue.router)
