# Clears up after a statewalk that was killed, which is what closes standard input.
folder=$1 seconds_of_grace=$2
trap '' HUP INT TERM
PATH=/usr/bin:/bin:$PATH

read -r group
while read -r _; do :; done

if [ -n "$group" ]; then
    [ "$seconds_of_grace" -gt 0 ] && kill -s TERM -- "-$group"
    while [ "$seconds_of_grace" -gt 0 ] && kill -s 0 -- "-$group"; do
        sleep 1
        seconds_of_grace=$((seconds_of_grace - 1))
    done
    kill -s KILL -- "-$group"
fi

# Dying processes may still write for a moment, and even make the folder again.
for _ in 1 2 3; do
    rm -rf -- "$folder" || chmod -R u+rwx "$folder"
    sleep 1
    [ -e "$folder" ] || break
done
