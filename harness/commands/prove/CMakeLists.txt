cuconform_add_folder(prove USES run)
