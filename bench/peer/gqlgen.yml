schema: [schema.graphqls]
exec: { filename: generated/exec.go, package: generated }
model: { filename: generated/models.go, package: generated }
omit_gqlgen_version_in_file_notice: true
omit_root_models: true
skip_mod_tidy: true
skip_validation: true
