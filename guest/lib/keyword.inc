; Looking a word up in a table. A table is a list of `keyword` lines and then
; `end_of_keywords`.

%ifndef KEYWORD_INC
%define KEYWORD_INC

struc entry
        .name:          resb 10
        .value:         resw 1
endstruc

; keyword "NAME", VALUE
%macro keyword 2
%%name:         db %1
                times entry.value - ($ - %%name) db 0
                dw %2
%endmacro

%macro end_of_keywords 0
                db 0
%endmacro

; test_letter REGISTER: sets the carry flag if it held a lower-case letter.
%macro test_letter 1
        sub     %1, 'a'
        cmp     %1, 26
%endmacro

        section .text

; find_keyword: looks up the word at the cursor.
;   In:       SI = the cursor, DI = the table
;   Out:      BX = the word's value and SI past the word; or carry set and SI kept
;   Clobbers: AL, BX, DI
find_keyword:
        xor     bx, bx
.compare:
        mov     al, [di + entry.name + bx]
        test    al, al
        jz      .name_ended
        cmp     al, [si + bx]
        jne     .next_entry
        inc     bx
        jmp     .compare
.name_ended:
        mov     al, [si + bx]           ; "face" must not match "facet"
        test_letter al
        jc      .next_entry
        add     si, bx
        mov     bx, [di + entry.value]
        clc
        ret
.next_entry:
        add     di, entry_size
        cmp     byte [di], 0
        jne     find_keyword
        stc
        ret

%endif
