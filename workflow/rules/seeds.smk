# `seeds=[0,1,2]`: every seed after the first gets the rules once more, with a folder of its own.

for repeat in SETTINGS["seeds"][1:]:
    repeat_name, repeat_prefix = f"seed{repeat}", f"seed{repeat}_"

    module:
        name: repeat_name
        snakefile:
            "repeat.smk"
        config:
            config | {"repeat": repeat}

    # Downloads serve all seeds.
    use rule * from repeat_name exclude fetch_source, fetch_weights as repeat_prefix*
