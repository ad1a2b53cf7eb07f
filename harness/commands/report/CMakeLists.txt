cuconform_add_folder(report USES base model)
