from summ_core.cli import main

main()
