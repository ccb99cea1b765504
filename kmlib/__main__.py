from kmlib.cli import main

raise SystemExit(main())
