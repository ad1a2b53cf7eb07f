function __cuconform_complete
    set --local words (commandline --tokenize --current-process --cut-at-cursor)
    set --local current (commandline --current-token --cut-at-cursor)
    set --local program (string replace --regex -- '^~/' $HOME/ $words[1])
    $program complete $words[2..] "$current" 2>/dev/null; or true
end
complete --command cuconform --arguments '(__cuconform_complete)'
