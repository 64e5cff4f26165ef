"""The routes of the editor. They are private to the engineering view, and need `plc run --edit`."""

from plc.protocols.web.editing import apply_routes, draft_routes, load_routes, sketch_routes

ROUTES = [*apply_routes.routes, *draft_routes.routes, *load_routes.routes, *sketch_routes.routes]
