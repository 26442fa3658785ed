/* The MuPDF calls that its Rust crates do not wrap. MuPDF reports errors by longjmp, which must never cross a
 * Rust frame, so each call is caught here. The crates do not export MuPDF's headers: these declarations and
 * the two macros repeat the little that is needed of mupdf/fitz/context.h and mupdf/pdf.h. */

#include <setjmp.h>
#include <stddef.h>

sigjmp_buf *fz_push_try(void *context);
int fz_do_try(void *context);
int fz_do_catch(void *context);
void fz_ignore_error(void *context);
void *pdf_load_font(void *context, void *document, void *resources, void *font);
void *pdf_load_embedded_cmap(void *context, void *document, void *stream);
int pdf_is_ocg_hidden(void *context, void *document, void *resources, const char *usage, void *group);

#define TRY(context) if (!sigsetjmp(*fz_push_try(context), 0)) if (fz_do_try(context))
#define IGNORE_ERROR(context) if (fz_do_catch(context)) fz_ignore_error(context)

void *skillmesh_load_font(void *context, void *document, void *resources, void *font) {
    void *volatile loaded = NULL;
    TRY(context) loaded = pdf_load_font(context, document, resources, font);
    IGNORE_ERROR(context);
    return loaded;
}

void *skillmesh_load_map(void *context, void *document, void *stream) {
    void *volatile loaded = NULL;
    TRY(context) loaded = pdf_load_embedded_cmap(context, document, stream);
    IGNORE_ERROR(context);
    return loaded;
}

int skillmesh_is_hidden(void *context, void *document, void *group) {
    volatile int hidden = 0;
    TRY(context) hidden = pdf_is_ocg_hidden(context, document, NULL, "View", group);
    IGNORE_ERROR(context);
    return hidden;
}
