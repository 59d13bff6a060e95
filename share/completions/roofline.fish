function __roofline_complete
    set -l word (commandline -ct)
    roofline complete -- (commandline -opc)[2..] "$word"
end
complete -c roofline -n __roofline_complete_any -f -a '(__roofline_complete)'

function __roofline_complete_any
    count (__roofline_complete) >/dev/null
end
