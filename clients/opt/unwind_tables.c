/* The start-up code of a static program registers its unwind tables, which reads all of them and costs a
 * tenth of a small compile. The unwinder finds the same tables through .eh_frame_hdr, so the linker redirects
 * the registration to these functions. */

/* NOLINTBEGIN(bugprone-reserved-identifier): the
 * linker's --wrap sets the names */
void __wrap___register_frame_info(const void *, void *);
void *__wrap___deregister_frame_info(const void *);

[[gnu::used]] void __wrap___register_frame_info(const void *, void *)
{
}

[[gnu::used]] void *__wrap___deregister_frame_info(const void *)
{
    return nullptr;
}
/* NOLINTEND(bugprone-reserved-identifier) */
