from kith.web.pages.refusing import router

routes = router()
