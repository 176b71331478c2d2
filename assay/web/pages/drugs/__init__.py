"""Catalysts, crowded mechanisms, the graph and the comparison of assets."""

from fastapi import APIRouter

from assay.web.pages.drugs import catalysts, compare, crowding, graph

router = APIRouter()
for part in (catalysts, crowding, graph, compare):
    router.include_router(part.router)
