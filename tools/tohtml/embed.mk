# Joins the page's markup, style and script into one C array, with nothing but sed and od.
PAGE = tools/tohtml/page
PAGE_HEADER = $(BUILD)/gen/page_template.h
# The modules share one scope once joined: each name is unique, each import is one line, and
# main.js, which alone runs code, is last.
PAGE_MODULES = $(filter-out %/main.js,$(sort $(wildcard $(PAGE)/*.js))) $(PAGE)/main.js

$(BUILD)/gen/page.js: $(PAGE_MODULES) tools/tohtml/embed.mk
	@mkdir -p $(@D)
	sed -e '/^import .*;$$/d' -e 's/^export //' $(PAGE_MODULES) >$@

$(BUILD)/gen/page.html: $(PAGE)/page.html $(PAGE)/page.css $(BUILD)/gen/page.js
	sed -e '/^<style>$$/r $(PAGE)/page.css' -e '/^<script type="module">$$/r $(BUILD)/gen/page.js' $< >$@

$(PAGE_HEADER): $(BUILD)/gen/page.html
	{ echo 'static const unsigned char page_template[] = {' && \
		od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' && echo '0 };'; } >$@

$(BUILD)/obj/tools/tohtml/main.o: $(PAGE_HEADER)
