cuconform_add_folder(repro USES run source)
