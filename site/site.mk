# The site. Only these targets need Node.
.PHONY: site site-draft serve site-lint site-test

PORT ?= 8000

site: .venv/site-installed site/node_modules/.package-lock.json
	$(BIN)/python -m seac.tools.web.publish

# For trying a change: it skips the report and the other models, which are the slow parts.
site-draft: .venv/site-installed site/node_modules/.package-lock.json
	$(BIN)/python -m seac.tools.web.publish --draft

serve: site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site $(PORT)

site-lint: site/node_modules/.package-lock.json
	npm --prefix site run --silent lint

site-test: site .venv/dev-installed
	$(BIN)/pytest tests/site $(PYTEST_FLAGS)

.venv/site-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[experiments]'
	touch $@

site/node_modules/.package-lock.json: site/package-lock.json
	npm --prefix site ci --ignore-scripts --no-audit --no-fund
