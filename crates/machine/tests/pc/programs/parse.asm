; Function 29h stops at the end of a line, skips one separator, and takes a dot for an empty extension.

        org     100h
%macro parse 3                          ; options, text, and the AL that it must give
        name    si, {%2}
        mov     di, fcb
        dos     2900h + %1
        expect  al, %3
%endmacro
        parse   1, {" ", 13, "stale"}, 0
        expect  byte [si], 13
        expect_bytes fcb, 0, "           "
        parse   1, ",,b", 0
        expect_bytes si, ",b"
        parse   1, " > out.txt", 0
        expect_bytes fcb, 0, "OUT     TXT"
        parse   8, "kept", 0
        expect_bytes fcb, 0, "KEPT    TXT"
        parse   8, "bare.", 0
        expect_bytes fcb, 0, "BARE       "
        parse   0, "c:a", 0
        expect  byte [fcb], 3
        parse   0, "#:a", 0FFh
        pass
fcb:
